# gateway.py adds the API's definition, and names the deployment after it.
Resources:
  RestApi:
    Type: AWS::ApiGateway::RestApi
    Properties:
      Name: !Ref AWS::StackName
      EndpointConfiguration: {Types: [REGIONAL]}
      # An imported definition takes its type from here. An edge API would add a hop to
      # X-Forwarded-For, and sign-in would throttle CloudFront's address, not the caller's.
      Parameters: {endpointConfigurationTypes: REGIONAL}

  ApiDeployment:
    Type: AWS::ApiGateway::Deployment
    DependsOn: ApiPermission # new routes go live only after the code that serves them
    Properties:
      RestApiId: !Ref RestApi

  ApiStage:
    Type: AWS::ApiGateway::Stage
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_73, comment: "One function answers each request, and logs it with its id and duration."}
          - {id: CKV_AWS_76, comment: "Paths hold signed links. The function logs the route's pattern instead."}
          - {id: CKV_AWS_120, comment: "Every reply is private, and some may be given only once."}
    Properties:
      RestApiId: !Ref RestApi
      StageName: live
      MethodSettings:
        - ResourcePath: /*
          HttpMethod: "*"
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: !Ref RequestsPerSecond

  ApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref Api
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${RestApi}/*"
